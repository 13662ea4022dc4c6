"""The two planners, and the reranker that they share."""
