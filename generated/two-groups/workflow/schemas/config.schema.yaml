$schema: https://json-schema.org/draft/2020-12/schema
type: object
properties:
  data_dir:
    type:
      - array
      - string
    items:
      type: string
    minItems: 1
  inputs:
    type: object
    properties:
      pressure:
        type: string
    required:
      - pressure
    additionalProperties: false
  limits:
    type: object
    properties:
      idle_minutes:
        type: number
        exclusiveMinimum: 0
    required:
      - idle_minutes
    additionalProperties: false
  steps:
    type: object
    properties:
      two_group_test:
        type: object
        properties:
          measures:
            type: array
            items:
              type: string
            minItems: 0
          group:
            type: string
          level:
            type:
              - string
              - number
              - 'null'
          baseline:
            type:
              - string
              - number
              - 'null'
          method:
            enum:
              - t_test
              - rank_test
          equal_variance:
            type: boolean
          pair_by:
            type:
              - string
              - 'null'
          alternative:
            enum:
              - two-sided
              - greater
              - less
          alpha:
            type: number
            minimum: 0.0
            maximum: 1.0
          labels:
            type: object
            additionalProperties:
              type: object
          confidence:
            type: number
            minimum: 0.5
            maximum: 0.999
          independent_rows:
            type: boolean
        required:
          - measures
          - group
          - level
          - baseline
          - method
          - equal_variance
          - pair_by
          - alternative
          - alpha
          - labels
          - confidence
          - independent_rows
        additionalProperties: false
    required:
      - two_group_test
    additionalProperties: false
required:
  - data_dir
  - inputs
  - limits
  - steps
additionalProperties: false
