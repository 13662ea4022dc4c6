$schema: https://json-schema.org/draft/2020-12/schema
type: object
properties:
  rows:
    type: array
    items:
      type: object
      properties:
        sample:
          minLength: 1
        fq1:
          minLength: 1
      required:
        - sample
        - fq1
