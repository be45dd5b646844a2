inputs:
  - name: notes
    kind: text
    ask: "{{ say('Paste the meeting notes, or attach them.', '请粘贴会议记录，或添加文件。') }}"

steps:
  - name: found
    from: "{{ notes.text }}"
    write: >-
      {{ say('These are notes of a meeting. Give its subject, its date as written, the people present, each decision,
      each point that was left open, and each action that somebody has to do, with who and by when as written. Leave empty what the notes do not say.',
      '以上是会议记录。请给出会议主题、日期（照抄原文）、参会人、每一项决定、每一项未决事项，以及每一项待办事项及其负责人和期限（照抄原文）。记录中没有的留空。') }}
    gives:
      subject: text
      date: quote
      present: [quote]
      decisions: [text]
      left_open: [text]
      actions: [{ what: text, who: quote, by_when: quote }]
  - name: minutes
    template: minutes.md
  - name: saved
    tool: write_file
    with:
      path: "{{ save_as or 'reports/' ~ say('Minutes', '会议纪要') ~ ' ' ~ (notes.name or today ~ ' ' ~ found.subject|file_name) ~ '.docx' }}"
      content: "{{ minutes }}"

answer: |
  {{ minutes }}

  {{ say('Saved ' ~ saved.file ~ '.', '已保存 ' ~ saved.file ~ '。') }}
