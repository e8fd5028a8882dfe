"""The web application: pages and an API, thin over `store`."""
