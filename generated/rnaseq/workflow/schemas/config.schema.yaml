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
      genome:
        type: string
      genes:
        type: string
    required:
      - genome
      - genes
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
      align:
        type: object
        properties:
          min_length:
            type: integer
            minimum: 1.0
          end_quality:
            type: integer
            minimum: 0.0
            maximum: 36.0
          min_mapped:
            type: number
            minimum: 0.0
            maximum: 1.0
          min_paired:
            type: number
            minimum: 0.0
            maximum: 1.0
          sort_mb:
            type: integer
            minimum: 1.0
        required:
          - min_length
          - end_quality
          - min_mapped
          - min_paired
          - sort_mb
        additionalProperties: false
      count:
        type: object
        properties:
          strandedness:
            enum:
              - auto
              - unstranded
              - forward
              - reverse
          min_assigned:
            type: number
            minimum: 0.0
            maximum: 1.0
        required:
          - strandedness
          - min_assigned
        additionalProperties: false
      count_matrix:
        type: object
        properties:
          mixed_strandedness:
            type: boolean
        required:
          - mixed_strandedness
        additionalProperties: false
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
      - align
      - count
      - count_matrix
      - de
    additionalProperties: false
  samples:
    type: object
    properties:
      group_by:
        type: 'null'
      control_by:
        type: 'null'
    required:
      - group_by
      - control_by
    additionalProperties: false
required:
  - data_dir
  - inputs
  - limits
  - steps
  - samples
additionalProperties: false
