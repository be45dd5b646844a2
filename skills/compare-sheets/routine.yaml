inputs:
  - name: old
    kind: table
    ask: "{{ say('Which is the first table? Name or attach both.', '第一个表格是哪个？请告诉我两个文件名，或添加这两个文件。') }}"
  - name: new
    kind: table
    ask: "{{ say('Which table should it be compared with?', '要和哪个表格对比？') }}"

steps:
  - name: found
    tool: compare_tables
    with:
      path: "{{ old.path }}"
      sheet: "{{ old.sheet }}"
      other: "{{ new.path }}"
      other_sheet: "{{ new.sheet }}"
  - name: listed
    template: differences.md
  - name: saved
    when: found.rows
    tool: write_file
    with:
      path: "{{ save_as or 'reports/' ~ say('Differences', '差异') ~ ' ' ~ old.name ~ ' - ' ~ new.name ~ '.xlsx' }}"
      content: "{{ listed }}"

answer: |
  {% set first = (old.path ~ (' (' ~ old.sheet ~ ')' if old.sheet else ''))|plain %}
  {% set second = (new.path ~ (' (' ~ new.sheet ~ ')' if new.sheet else ''))|plain %}
  {% if saved %}
  {% set count = found.rows|length %}
  {{ say('From ' ~ first ~ ' to ' ~ second ~ ', ' ~ count ~ ' difference(s)', '从 ' ~ first ~ ' 到 ' ~ second ~ ' 共有 ' ~ count ~ ' 处差异') }}{{ say('; the first 50:', '，前 50 处如下：') if count > 50 else say(':', '：') }}

  {{ (listed|lines)[:52]|join('\n') }}

  {{ say('Saved ' ~ saved.file ~ '.', '已保存 ' ~ saved.file ~ '。') }}
  {% else %}
  {{ say(first ~ ' and ' ~ second ~ ' have the same rows.', first ~ ' 和 ' ~ second ~ ' 的内容相同。') }}
  {% endif %}
