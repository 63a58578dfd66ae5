# Sample data. The table keeps every version of an order; orders_latest shows the newest,
# and orders_items has a row for each item.
source:
  type: file
  path: ../demo/orders.jsonl
key: id
cursor:
  field: updatedAt
deleted: {field: status, equals: cancelled}
fields:
  types: {createdAt: TIMESTAMP, updatedAt: TIMESTAMP}
views:
  children: [items]
staging: ../demo/staging
destination:
  type: duckdb
  path: ../demo/shop.duckdb
  table: orders
  mode: append
