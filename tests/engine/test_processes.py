"""Runs in processes of their own: killed ones, and two under ``torchrun``."""

import os
import signal
import socket
import subprocess
import sys
from pathlib import Path

import torch
from detectron2.utils import comm

from projects_pbformer import UserError
from projects_pbformer.data import load_dataset
from projects_pbformer.engine import program
from projects_pbformer.engine.checkpoints import read_weights
from projects_pbformer.engine.evaluator import evaluate, figures
from projects_pbformer.engine.models import load_model, stored_config
from projects_pbformer.engine.trainer import Trainer
from projects_pbformer.files import replacing
from tests.models import tiny_config, tiny_options, write_dataset

ENVIRONMENT = os.environ | {"PYTHONPATH": str(Path(__file__).parents[2]), "OMP_NUM_THREADS": "1"}

DIES_WHILE_SAVING = """
import os, signal, sys
from projects_pbformer.cli import main

written = []

def fsync(descriptor):
    written.append(descriptor)
    if len(written) == 4:  # after the config and two checkpoints
        os.ftruncate(descriptor, 100_000)
        os.kill(os.getpid(), signal.SIGKILL)

os.fsync = fsync
main(["train", "--config-file", "fast/mobile.yaml", *sys.argv[1:]])
"""

FAILS_IN_A_WORKER = """
import sys
from projects_pbformer.cli import main
from projects_pbformer.data import TrainingMapper

TrainingMapper.augment = lambda *_: 1 / 0
main(["train", "--config-file", "fast/mobile.yaml", *sys.argv[1:]])
"""

ONE_WITHOUT_TEXT = """
import os, pathlib, sys, torch
from projects_pbformer.data import load_dataset
from projects_pbformer.engine import program, trainer
from projects_pbformer.engine.evaluator import evaluate, figures
from projects_pbformer.engine.models import load_model, stored_config

rank = os.environ["RANK"]
real_loader, real_train = trainer.build_train_loader, trainer.Trainer.train

def loader(cfg, records, seed):
    return real_loader(cfg, [r | {"annotations": []} if rank == "1" else r for r in records], seed)

def train(self):
    real_train(self)
    cfg = stored_config("mobile")
    score = evaluate(cfg, load_model(cfg), load_dataset(sys.argv[1]))
    result = {"weights": self.model.state_dict(), "average": self.average.model.state_dict()}
    result |= {"score": figures(score), "texts": sum(len(x["instances"]) for x in self.batch)}
    torch.save(result, self.folder / f"rank{rank}.pt")

trainer.build_train_loader, trainer.Trainer.train = loader, train
program.main(["--config-file", "fast/mobile.yaml", *sys.argv[2:]])
threads = [name.read_text() for name in pathlib.Path("/proc/self/task").glob("*/comm")]
assert not any("gloo" in name for name in threads), threads
"""

GLOO_FOR_GPUS = """
import sys, types, torch
from projects_pbformer.engine import program

launch, join = sys.modules["detectron2.engine.launch"], torch.distributed.init_process_group
cuda = types.SimpleNamespace(is_available=lambda: True, device_count=lambda: 2, set_device=int)
launch.torch, torch.cuda.device_count = types.SimpleNamespace(cuda=cuda), cuda.device_count

def join_by_gloo(backend, **others):
    join("gloo", **others)
    print(f"rank {others['rank']} of {others['world_size']}", flush=True)

torch.distributed.init_process_group = join_by_gloo
if __name__ == "__main__":
    program.main(["--config-file", "fast/mobile.yaml", "--num-gpus", "2", *sys.argv[1:]])
"""


def test_detectron2s_launch_trains_in_two_processes(tiny_dataset, tmp_path):
    (tmp_path / "program.py").write_text(GLOO_FOR_GPUS)
    options = tiny_options(DATASETS__TRAIN=(str(tiny_dataset),), OUTPUT_DIR=tmp_path / "run")
    command = [sys.executable, tmp_path / "program.py", "--dist-url", "auto", *options]
    printed = subprocess.check_output(command, env=ENVIRONMENT, text=True, timeout=300)
    assert "rank 0 of 2" in printed and "rank 1 of 2" in printed
    assert read_weights(tmp_path / "run/checkpoint.pth")["trainer"]["iteration"] == 4


def test_a_run_killed_in_the_middle_of_a_write_resumes_to_the_end(tiny_dataset, tmp_path):
    settings = {"DATASETS__TRAIN": (str(tiny_dataset),), "OUTPUT_DIR": str(tmp_path)}
    options = tiny_options(SOLVER__CHECKPOINT_PERIOD=1, **settings)
    killed = subprocess.run([sys.executable, "-c", DIES_WHILE_SAVING, *options], env=ENVIRONMENT)
    assert killed.returncode == -signal.SIGKILL
    assert len(list(tmp_path.glob(".*.partial"))) == 1

    trainer = Trainer(tiny_config(**settings), resume=True)
    assert trainer.iter == 2
    trainer.train()
    assert read_weights(tmp_path / "checkpoint.pth")["trainer"]["iteration"] == 4
    assert not list(tmp_path.glob(".*.partial"))


def test_a_process_that_resumes_late_leaves_the_main_ones_write_alone(
    tiny_dataset, tmp_path, monkeypatch
):
    cfg = tiny_config(DATASETS__TRAIN=(str(tiny_dataset),), OUTPUT_DIR=str(tmp_path))
    Trainer(cfg).save_checkpoint()
    monkeypatch.setattr(comm, "is_main_process", lambda: False)
    with replacing(tmp_path / "config.yaml") as file:
        file.write(b"SEED: 1")
        Trainer(cfg, resume=True)
    assert (tmp_path / "config.yaml").read_text() == "SEED: 1"


def test_an_error_in_a_loaders_worker_ends_the_run(tiny_dataset, tmp_path):
    settings = {"DATASETS__TRAIN": (str(tiny_dataset),), "OUTPUT_DIR": str(tmp_path)}
    options = tiny_options(DATALOADER__NUM_WORKERS=1, **settings)
    command = [sys.executable, "-c", FAILS_IN_A_WORKER, *options]
    run = subprocess.run(command, env=ENVIRONMENT, capture_output=True, text=True, timeout=120)
    assert run.returncode == 1
    assert "ZeroDivisionError" in run.stderr


def test_reported_two_processes_agree_though_one_has_no_text(pbformer, tiny_dataset, tmp_path):
    pbformer("synth", "--out", tmp_path / "words", "--count", 5)
    (tmp_path / "program.py").write_text(ONE_WITHOUT_TEXT)
    options = tiny_options(
        DATASETS__TRAIN=(str(tiny_dataset),),
        DATASETS__TEST=(str(write_dataset(tmp_path / "test", 1)),),
        SOLVER__IMS_PER_BATCH=4,
        OUTPUT_DIR=str(tmp_path / "run"),
    )
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    torchrun = [sys.executable, "-m", "torch.distributed.run", "--nproc-per-node", "2"]
    torchrun += ["--master-addr", "127.0.0.1", "--master-port", str(port)]
    command = [*torchrun, tmp_path / "program.py", tmp_path / "words", *options]
    subprocess.run(command, env=ENVIRONMENT, check=True, timeout=300)

    first, second = (torch.load(tmp_path / f"run/rank{rank}.pt") for rank in (0, 1))
    assert first["texts"] > 0 == second["texts"]
    assert any("running_var" in name for name in first["weights"])
    for part in ("weights", "average"):
        torch.testing.assert_close(first[part], second[part], rtol=0, atol=0)

    cfg = stored_config("mobile")
    alone = evaluate(cfg, load_model(cfg), load_dataset(str(tmp_path / "words")))
    assert alone.matched > 0
    assert first["score"] == second["score"] == figures(alone)


def _refuse(rank):
    raise UserError("labels.json: not a label file")


def test_a_mistake_in_a_launched_process_is_one_line(pbformer, monkeypatch):
    def launch(*_, **__):  # as Detectron2's, which insists on CUDA
        torch.multiprocessing.start_processes(_refuse, nprocs=2, start_method="fork")

    monkeypatch.setattr(program, "launch", launch)
    outcome = pbformer("train", "--config-file", "fast/mobile.yaml")
    assert (outcome.status, outcome.err) == (1, "error: labels.json: not a label file\n")
