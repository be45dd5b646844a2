inputs:
  - name: document
    kind: document

steps:
  - name: found
    tool: generate_test_cases
    with:
      path: "{{ document.path }}"
      output_format: table
  - name: saved
    when: found.data['test_cases']
    tool: write_file
    with:
      path: "{{ save_as or 'reports/' ~ say('Test cases', '测试用例') ~ ' ' ~ document.name ~ '.xlsx' }}"
      content: "{{ found.text }}"

answer: |
  {{ found.text }}

  {{ say('Saved ' ~ saved.file ~ '.', '已保存 ' ~ saved.file ~ '。') if saved else '' }}
