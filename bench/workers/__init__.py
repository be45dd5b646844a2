"""Measures the document and vision workers beside one plain request to the same model.

The specifications in `texts` are model-written and their requirements are model-labelled.
"""
