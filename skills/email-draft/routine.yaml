inputs:
  - name: gist
    kind: text
    brief: true
    ask: "{{ say('Who is the email for, and what should it say?', '邮件写给谁？要写些什么？') }}"

steps:
  - name: email
    from: "{{ gist.text }}"
    write: >-
      {{ request if gist.path else '' }}
      {{ say('Write a short, polite email that says this, with a greeting. Add nothing else, and no placeholders.',
      '请把以上内容写成一封简短有礼的邮件，带称呼。不要添加其他内容，也不要使用占位符。') }}
    gives:
      subject: text
      body: text
  - name: saved
    tool: draft_email
    with:
      to: "{{ addresses }}"
      subject: "{{ email.subject }}"
      body: "{{ email.body }}"

answer: |
  **{{ email.subject|plain }}**

  {{ email.body }}

  {{ say('Saved the draft as ' ~ saved.file ~ '. Nothing was sent.', '草稿已保存为 ' ~ saved.file ~ '，尚未发送。') }}
