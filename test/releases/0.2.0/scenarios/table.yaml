# yaml-language-server: $schema=../scenario.schema.json
domain: table
name: Where the mobile clinic goes
description: Three offices settle a site, opening hours and staffing. While they talk, one site floods.
rule: unanimous
issues:
  - { id: site, options: [north, south, harbour] }
  - { id: hours, options: [day, night, both] }
  - { id: staff, options: [nurses, mixed] }
parties:
  - id: health
    name: Public health
    threshold: 55
    scores: { site: [35, 15, 30], hours: [15, 10, 40], staff: [5, 25] }
  - id: budget
    name: Budget office
    threshold: 50
    scores: { site: [15, 35, 30], hours: [40, 25, 10], staff: [25, 5] }
  - id: transport
    name: Transport
    threshold: 45
    scores: { site: [30, 20, 45], hours: [15, 35, 20], staff: [20, 10] }
script:
  - after: { round: 1, exchange: 1 }
    evidence: { id: harbour-floods, kind: option-withdrawn, issue: site, option: harbour }
