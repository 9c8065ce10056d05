"""Makes tight turns round a post, whose shape it measures by casting rays."""
