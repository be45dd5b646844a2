inputs:
  - name: notes
    kind: text
    ask: "{{ say('What did you do this week? Paste your notes, or attach them.', '这周做了哪些工作？请粘贴工作记录，或添加文件。') }}"

steps:
  - name: sorted
    from: "{{ notes.text }}"
    write: >-
      {{ say('These are work notes. Put every item into exactly one list, as a short sentence with its names and figures:
      done (finished), under_way (started, not finished), problems, plans (for next week). A list may be empty.',
      '以上是工作记录。请把每一项写成一句话，保留名称和数字，并且只放入一个列表：done（已完成）、under_way（进行中）、problems（问题）、plans（下周计划）。列表可以为空。') }}
    gives:
      done: [text]
      under_way: [text]
      problems: [text]
      plans: [text]
  - name: report
    template: report.md
  - name: saved
    tool: write_file
    with:
      path: "{{ save_as or 'reports/' ~ say('Work report', '工作周报') ~ ' ' ~ period.first ~ say(' to ', '至') ~ period.last ~ '.docx' }}"
      content: "{{ report }}"

answer: |
  {{ report }}

  {{ say('Saved ' ~ saved.file ~ '.', '已保存 ' ~ saved.file ~ '。') }}
