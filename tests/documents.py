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
    text, table = "%PDF-1.4\n", f"xref\n0 {len(objects) + 1}\n0000000000 65535 f \n"
    for number, entries in enumerate(objects, 1):
        table += f"{len(text):010} 00000 n \n"
        text += f"{number} 0 obj\n<< {entries} >>\nendobj\n"
    lock = f"/Encrypt {len(objects)} 0 R /ID [<00> <00>]" if encrypted else ""
    trailer = f"trailer\n<< /Root 1 0 R /Size {len(objects) + 1} {lock} >>\n"
    return f"{text}{table}{trailer}startxref\n{len(text)}\n%%EOF\n".encode()
