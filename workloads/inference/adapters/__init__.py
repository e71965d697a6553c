"""Runs one round of an inference case with the runtimes that the board has.

This runs on Python 3.6, and needs NumPy only where the runtime itself does.
"""
