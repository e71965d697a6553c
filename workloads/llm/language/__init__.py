"""Runs one round of an llm case on a server that the board has.

This runs on Python 3.6, with the standard library alone.
"""
