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
    required:
      - genome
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
      mark_duplicates:
        type: object
        properties:
          mark:
            type: boolean
        required:
          - mark
        additionalProperties: false
      call:
        type: object
        properties:
          ploidy:
            type: integer
            minimum: 1.0
            maximum: 2.0
          region:
            type:
              - string
              - 'null'
            pattern: ^([A-Za-z0-9_][A-Za-z0-9_.|-]*(:[0-9]+-[0-9]+)?)$
          min_mapping_quality:
            type: integer
            minimum: 0.0
            maximum: 60.0
          max_depth:
            type: integer
            minimum: 1.0
        required:
          - ploidy
          - region
          - min_mapping_quality
          - max_depth
        additionalProperties: false
      filter:
        type: object
        properties:
          min_qual:
            type: number
            minimum: 0.0
          min_site_depth:
            type: integer
            minimum: 0.0
          keep:
            enum:
              - all
              - snps
              - indels
        required:
          - min_qual
          - min_site_depth
          - keep
        additionalProperties: false
      private_variants:
        type: object
        properties:
          query:
            type: string
          values:
            type: object
            additionalProperties:
              type:
                - string
                - number
          title:
            type: string
          if_empty:
            type: string
          show:
            type: integer
            minimum: 0.0
            maximum: 500.0
        required:
          - query
          - values
          - title
          - if_empty
          - show
        additionalProperties: false
      private_counts:
        type: object
        properties:
          query:
            type: string
          values:
            type: object
            additionalProperties:
              type:
                - string
                - number
          title:
            type: string
          if_empty:
            type: string
          show:
            type: integer
            minimum: 0.0
            maximum: 500.0
        required:
          - query
          - values
          - title
          - if_empty
          - show
        additionalProperties: false
    required:
      - align
      - mark_duplicates
      - call
      - filter
      - private_variants
      - private_counts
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
