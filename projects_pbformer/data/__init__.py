"""Datasets and training crops. Importing this package registers the public benchmarks."""

from .builtin import register_benchmarks
from .datasets import load_dataset, register_labels, to_labels, training_splits
from .loaders import build_test_loader, build_train_loader
from .mapper import TrainingMapper

register_benchmarks()

__all__ = [
    "TrainingMapper",
    "build_test_loader",
    "build_train_loader",
    "load_dataset",
    "register_labels",
    "to_labels",
    "training_splits",
]
