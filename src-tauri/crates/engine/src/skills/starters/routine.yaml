# The steps run in order, and a later one can use what an earlier one gave.
inputs:
  - name: sheet
    kind: table
steps:
  - name: counted
    tool: query_table
    with:
      path: "{{ sheet.path }}"
      operation: count
answer: "{{ sheet.path }} has {{ counted.value }} rows on {{ today }}."
