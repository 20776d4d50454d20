"""The task of passing a lecturer's own tests, as pytest runs them."""
