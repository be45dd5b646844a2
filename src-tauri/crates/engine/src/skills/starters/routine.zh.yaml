# 各步骤按顺序执行，后面的步骤可以使用前面步骤的结果。
inputs:
  - name: sheet
    kind: table
steps:
  - name: counted
    tool: query_table
    with:
      path: "{{ sheet.path }}"
      operation: count
answer: "截至 {{ today }}，{{ sheet.path }} 共有 {{ counted.value }} 行。"
