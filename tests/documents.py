"""Files of several pages."""


def write_pages(path, pages):
    """In the format of the suffix. A PDF's pages are rendered at the size that they have here."""
    options = {"resolution": 200} if str(path).endswith(".pdf") else {}
    pages[0].save(path, save_all=True, append_images=pages[1:], **options)
    return path


def pdf(sizes, encrypted=False):
    """The bytes of a PDF of blank pages, with sizes in points."""
    kids = " ".join(f"{number} 0 R" for number in range(3, 3 + len(sizes)))
    objects = [
        "/Type /Catalog /Pages 2 0 R",
        f"/Type /Pages /Count {len(sizes)} /Kids [{kids}]",
        *(f"/Type /Page /Parent 2 0 R /MediaBox [0 0 {w} {h}]" for w, h in sizes),
        f"/Filter /Standard /V 1 /R 2 /P -4 /O <{'ab' * 32}> /U <{'cd' * 32}>",
    ]
    return _file(objects, encrypted)


def typeset_pdf(contents, entries=""):
    """A page of 300 x 200 points for each content stream, in which /F is Helvetica."""
    kids = " ".join(f"{3 + 2 * index} 0 R" for index in range(len(contents)))
    objects = ["/Type /Catalog /Pages 2 0 R", f"/Type /Pages /Count {len(contents)} /Kids [{kids}]"]
    font = "/Resources << /Font << /F << /Type /Font /Subtype /Type1 /BaseFont /Helvetica >> >> >>"
    for stream in contents:
        own = f"/Contents {len(objects) + 2} 0 R /MediaBox [0 0 300 200] {entries}"
        objects += [f"/Type /Page /Parent 2 0 R {own} {font}", (f"/Length {len(stream)}", stream)]
    return _file(objects)


def _file(objects, encrypted=False):
    """An object is a dictionary's entries, or those and a stream."""
    text, table = "%PDF-1.4\n", f"xref\n0 {len(objects) + 1}\n0000000000 65535 f \n"
    for number, entries in enumerate(objects, 1):
        table += f"{len(text):010} 00000 n \n"
        entries, *streams = [entries] if isinstance(entries, str) else entries
        stream = "".join(f"stream\n{data}\nendstream\n" for data in streams)
        text += f"{number} 0 obj\n<< {entries} >>\n{stream}endobj\n"
    lock = f"/Encrypt {len(objects)} 0 R /ID [<00> <00>]" if encrypted else ""
    trailer = f"trailer\n<< /Root 1 0 R /Size {len(objects) + 1} {lock} >>\n"
    return f"{text}{table}{trailer}startxref\n{len(text)}\n%%EOF\n".encode()
