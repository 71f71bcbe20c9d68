"""Practice cases, a lecturer's sets and the lesson's exercises, all keyed by the shipped models."""
