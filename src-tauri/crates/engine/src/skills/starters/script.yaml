name: FUNCTION
description: DESCRIPTION
timeout: 30
input_schema:
  text: { type: string }
output_schema:
  characters: { type: integer }
