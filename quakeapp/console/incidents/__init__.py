"""The incidents' pages. What needs pandas or the gazetteer is imported late: every command loads these views."""
