inputs:
  - name: document
    kind: document

steps:
  - name: summary
    tool: summarise_file
    with:
      path: "{{ document.path }}"
      language: "{{ language }}"
  - name: saved
    tool: write_file
    with:
      path: "{{ save_as or 'reports/' ~ say('Summary', '摘要') ~ ' ' ~ document.name ~ '.docx' }}"
      content: |
        # {{ say('Summary of ', '摘要：') }}{{ document.name|plain }}

        {{ summary.text }}

answer: |
  {{ summary.text }}

  {{ say('Saved ' ~ saved.file ~ '.', '已保存 ' ~ saved.file ~ '。') }}
