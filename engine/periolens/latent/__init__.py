"""The one latent class model behind PPC, TPC and diagnosis."""
