inputs:
  - name: document
    kind: document

steps:
  - name: found
    tool: decompose_requirements
    with:
      path: "{{ document.path }}"
      output_format: table
  - name: saved
    when: found.data['items']
    tool: write_file
    with:
      path: "{{ save_as or 'reports/' ~ say('Work items', '需求拆分') ~ ' ' ~ document.name ~ '.xlsx' }}"
      content: "{{ found.text }}"

answer: |
  {{ found.text }}

  {{ say('Saved ' ~ saved.file ~ '.', '已保存 ' ~ saved.file ~ '。') if saved else '' }}
