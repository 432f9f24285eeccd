# yaml-language-server: $schema=../scenario.schema.json
domain: table
name: One generator, two wings
description: No deal satisfies both wings, so a person gets the proof and the nearest misses.
rule: unanimous
issues:
  - { id: generator, options: [east, west, alternate] }
  - { id: fuel, options: [ration, full] }
parties:
  - id: east-wing
    name: East wing
    threshold: 60
    scores: { generator: [70, 0, 35], fuel: [5, 20] }
  - id: west-wing
    name: West wing
    threshold: 60
    scores: { generator: [0, 70, 35], fuel: [20, 10] }
