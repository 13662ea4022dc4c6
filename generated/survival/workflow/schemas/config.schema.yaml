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
      gbsg2:
        type: string
    required:
      - gbsg2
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
      kaplan_meier:
        type: object
        properties:
          time:
            type: string
          event:
            type: string
          event_values:
            type: array
            items:
              type:
                - string
                - number
            minItems: 1
          censored_values:
            type: array
            items:
              type:
                - string
                - number
            minItems: 0
          group:
            type:
              - string
              - 'null'
          groups:
            type: array
            items:
              type:
                - string
                - number
            minItems: 0
          baseline:
            type:
              - string
              - number
              - 'null'
          times:
            type: array
            items:
              type: number
            minimum: 0.0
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
          - time
          - event
          - event_values
          - censored_values
          - group
          - groups
          - baseline
          - times
          - labels
          - confidence
          - independent_rows
        additionalProperties: false
      cox:
        type: object
        properties:
          time:
            type: string
          event:
            type: string
          event_values:
            type: array
            items:
              type:
                - string
                - number
            minItems: 1
          censored_values:
            type: array
            items:
              type:
                - string
                - number
            minItems: 0
          covariates:
            type: array
            items:
              type: string
            minItems: 1
          scales:
            type: object
            additionalProperties:
              enum:
                - number
                - category
          baselines:
            type: object
            additionalProperties:
              type:
                - string
                - number
          strata:
            type: array
            items:
              type: string
            minItems: 0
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
          - time
          - event
          - event_values
          - censored_values
          - covariates
          - scales
          - baselines
          - strata
          - labels
          - confidence
          - independent_rows
        additionalProperties: false
    required:
      - kaplan_meier
      - cox
    additionalProperties: false
required:
  - data_dir
  - inputs
  - limits
  - steps
additionalProperties: false
