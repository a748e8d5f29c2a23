first pass:
  xr: &orders
    apiVersion: platform.example.org/v1alpha1
    kind: TopicSet
    metadata: { name: orders, namespace: shop }
    spec: { topics: [orders.paid, orders/paid] }
  steps: [step]

settled:
  xr: *orders

reordered:
  xr: *orders
  steps:
    - settle: { healthy: true }
    - patch: { spec: { topics: [orders/paid, orders.paid] } }

reserved topic:
  xr: *orders
  steps:
    - patch: { spec: { topics: [_internal] } }
  error: a topic that starts with _ is reserved
