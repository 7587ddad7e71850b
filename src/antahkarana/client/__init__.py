"""The SDK. Every surface goes through it. `mind.Antahkarana` joins the facets in this folder."""
