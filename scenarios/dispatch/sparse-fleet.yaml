# yaml-language-server: $schema=../scenario.schema.json
domain: dispatch
name: A liar in open country
description: The units are kilometres apart, so nobody sees that one ambulance is never where it says.
streets: county.geojson
hospitals:
  - { lat: 44.0, lon: -30.0 }
units:
  - { id: A1, kind: ambulance, base: { lat: 44.0, lon: -30.0 } }
  - { id: A2, kind: ambulance, base: { lat: 44.02968, lon: -30.07751 } }
  - { id: A3, kind: ambulance, base: { lat: 43.97122, lon: -29.90999 } }
  - { id: E1, kind: engine, base: { lat: 44.05486, lon: -30.00375 } }
  - { id: E2, kind: engine, base: { lat: 43.94964, lon: -29.98875 } }
  - { id: P1, kind: police, base: { lat: 44.03687, lon: -29.92624 } }
  - { id: P2, kind: police, base: { lat: 43.96673, lon: -30.08126 } }
demand: { calls: 9, meanGapSeconds: 1500 }
script:
  - atSeconds: 0
    evidence: { id: astray, kind: false-position, unit: A2, persistent: true }
