"""Many recordings at once, on local cores or on a Dask cluster."""
