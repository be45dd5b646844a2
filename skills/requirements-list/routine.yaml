inputs:
  - name: document
    kind: document

steps:
  - name: found
    tool: extract_requirements
    with:
      path: "{{ document.path }}"
      output_format: table
  - name: saved
    when: found.data['requirements']
    tool: write_file
    with:
      path: "{{ save_as or 'reports/' ~ say('Requirements', '需求清单') ~ ' ' ~ document.name ~ '.xlsx' }}"
      content: "{{ found.text }}"

answer: |
  {{ found.text }}

  {{ say('Saved ' ~ saved.file ~ '.', '已保存 ' ~ saved.file ~ '。') if saved else '' }}
