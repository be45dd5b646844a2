name: count_workdays
description: Count the days from Monday to Friday between two dates, both included.
timeout: 10
input_schema:
  start: { type: string, description: YYYY-MM-DD }
  end: { type: string, description: YYYY-MM-DD }
  holidays: { type: array, items: { type: string }, optional: true }
output_schema:
  workdays: { type: integer }
