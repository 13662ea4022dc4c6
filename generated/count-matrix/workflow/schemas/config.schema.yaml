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
      counts:
        type: string
      table:
        type: string
    required:
      - counts
      - table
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
      de:
        type: object
        properties:
          factor:
            type: string
          level:
            type:
              - string
              - number
          baseline:
            type:
              - string
              - number
          covariates:
            type: array
            items:
              type: string
            minItems: 0
          scales:
            type: object
            additionalProperties:
              enum:
                - number
                - category
          fdr:
            type: number
            minimum: 0.0
            maximum: 1.0
          min_log2_fold_change:
            type: number
            minimum: 0.0
          top:
            type: integer
            minimum: 1.0
            maximum: 500.0
          estimated:
            type: boolean
          accept_samples:
            type: boolean
        required:
          - factor
          - level
          - baseline
          - covariates
          - scales
          - fdr
          - min_log2_fold_change
          - top
          - estimated
          - accept_samples
        additionalProperties: false
    required:
      - de
    additionalProperties: false
required:
  - data_dir
  - inputs
  - limits
  - steps
additionalProperties: false
