"""What the teaching pages share. None of them reads or writes the records or the open chart."""
