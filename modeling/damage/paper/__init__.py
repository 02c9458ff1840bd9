"""The classifier of Cresci, Tesconi, Cimino and Dell'Orletta (2015)."""
