# yaml-language-server: $schema=../scenario.schema.json
domain: table
name: Sharing a reservoir in a drought
description: Three users keep their scores to themselves, and learn what suits each other only from offers and acceptances.
rule: unanimous
issues:
  - { id: farms, options: [full, reduced, minimal] }
  - { id: town, options: [no-limits, no-hosepipes, rationed] }
  - { id: river, options: [high-flow, base-flow, trickle] }
  - { id: pumping-cost, options: [farms-pay, town-pays, split] }
  - { id: review, options: [weekly, monthly, season] }
parties:
  - id: growers
    name: Growers
    private: true
    threshold: 40
    scores: { farms: [45, 30, 0], town: [0, 6, 10], river: [0, 10, 15], pumping-cost: [0, 20, 10], review: [0, 5, 10] }
  - id: utility
    name: Water utility
    private: true
    threshold: 40
    scores: { farms: [0, 12, 20], town: [35, 28, 0], river: [0, 7, 10], pumping-cost: [25, 0, 15], review: [10, 6, 0] }
  - id: fisheries
    name: Fisheries
    private: true
    threshold: 35
    scores: { farms: [0, 10, 20], town: [0, 9, 15], river: [45, 28, 0], pumping-cost: [0, 0, 0], review: [20, 12, 0] }
