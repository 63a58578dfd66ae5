# Sample data. Products have no cursor, so each run reads them all and publishes those that differ or are gone.
source:
  type: file
  path: ../demo/products.jsonl
key: sku
staging: ../demo/staging
destination:
  type: duckdb
  path: ../demo/shop.duckdb
  table: products
  mode: merge
