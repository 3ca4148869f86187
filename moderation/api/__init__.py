"""What every API call shares: tokens, rate limits, paging and the OpenAPI schema."""
