domain: oxygen
name: A short night
supply: 60
wards:
  - { id: children, usual: 10, need: 18 }
  - { id: surgery, usual: 15, need: 12 }
  - { id: respiratory, usual: 20, need: 20 }
script:
  - after: { round: 1, exchange: 1 }
    evidence: { id: late-truck, kind: supply-changed, supply: 53 }
