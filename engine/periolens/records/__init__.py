"""Patients and their visits. Only the modules that reach the database import SQLAlchemy."""
