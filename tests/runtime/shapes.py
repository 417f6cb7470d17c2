"""Outlines with known geometry."""

import numpy as np


def box(x, y, width, height):
    return np.array([[0.0, 0], [1, 0], [1, 1], [0, 1]]) * (width, height) + (x, y)


def arc(centre, inner, outer, start, stop, points=16):
    """A ring's sector. Angles are degrees clockwise from the top."""
    angles = np.radians(np.linspace(start, stop, points))
    rays = np.stack([np.sin(angles), -np.cos(angles)], axis=1)
    return np.concatenate([outer * rays, inner * rays[::-1]]) + centre


def rotated(polygon, degrees, centre=(0, 0)):
    """Clockwise on screen."""
    cos, sin = np.cos(np.radians(degrees)), np.sin(np.radians(degrees))
    return (polygon - centre) @ np.array([[cos, sin], [-sin, cos]]) + centre
