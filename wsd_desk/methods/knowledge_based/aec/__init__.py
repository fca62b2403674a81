"""This module implements the automatically extracted corpus of Jimeno-Yepes and Aronson (2010)."""
