import threading
from itertools import count, islice

import numpy as np
import torch
from detectron2.structures import Instances

from projects_pbformer.data.feeding import PackedBatch, with_replays


def numbered(number):
    return PackedBatch.of([{"number": number, "image": torch.zeros(100, dtype=torch.uint8)}])


def numbers(batches):
    return [batch.unpack()[0]["number"] for batch in batches]


def test_a_batch_travels_as_one_tensor_of_each_type_and_arrives_whole():
    image, sides = torch.randint(256, (4, 5, 3), dtype=torch.uint8), torch.rand(2, 4, 2)
    batch = [
        {"image": image.permute(2, 0, 1), "instances": Instances((4, 5), gt_sides=sides)},
        {"image": image[1:], "instances": Instances((4, 5), gt_sides=sides[:0]), "file_name": "b"},
    ]
    packed = PackedBatch.of(batch)
    assert len(packed.tensors) == 2
    for sent, arrived in zip(batch, packed.copied_to("cpu").unpack(), strict=True):
        assert torch.equal(sent["image"], arrived["image"])
        assert torch.equal(sent["instances"].gt_sides, arrived["instances"].gt_sides)
        assert sent.get("file_name") == arrived.get("file_name")


def test_a_late_batch_is_replaced_by_a_recent_one_but_not_for_ever():
    allowed = threading.Semaphore(0)

    def slow():
        for number in count():
            allowed.acquire()
            yield numbered(number)

    batches, seen = with_replays(slow(), 250, np.random.default_rng(0)), []
    for _ in range(6):
        allowed.release()
        seen.append(numbers(islice(batches, 5)))
    allowed.release()
    batches.close()
    for newest, steps in enumerate(seen):  # there is room for two
        assert newest in steps and set(steps) <= {newest - 1, newest}
    assert any(newest - 1 in steps for newest, steps in enumerate(seen))
