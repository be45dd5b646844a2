inputs:
  - name: tickets
    kind: table
    ask: "{{ say('Which table has the tickets? Name it or attach it.', '工单在哪个表格里？请告诉我文件名，或添加该文件。') }}"
    about: [ticket, helpdesk, incident, 工单, 报修]
    columns:
      - name: opened
        holds: dates
        headings: ["*created*", "creat*", "*opened*", "open*", "*raised*", "*logged*", "*reported*", "submi*", "*received*",
          "ticket date", "request date", "start*", date, timestamp,
          "*创建时间", "*创建*", "*提交*", "*报修*", "*登记*", "*受理*", "*开单*", "*建单*", "*提单*", "*发起*", "*上报*", "*开始*", 工单日期, 日期, 时间]
      - name: closed
        holds: dates
        optional: true
        headings: ["resolved*", "resolution*", "closed*", "close*", "completed*", "completion*", "finish*", "done*", "date resolved", "date closed",
          "date completed", "end *", "完成*", "解决*", "关闭*", "办结*", "结单*", "结束*", "实际完成*", "处理完成*"]
      - name: status
        headings: [status, state, "* status", 状态, "*状态", 处理情况, 处理结果]
      - name: owner
        headings: [owner, assignee, "assigned to", handler, "handled by", agent, technician, engineer, responsible, "owner *", "assignee *",
          "agent *", "* owner", 负责人, 处理人, 责任人, 经办人, 受理人, 指派给, "*负责人*", "*处理人*", 维修人员, 维修人, 工程师]
      - name: time
        holds: figures
        optional: true
        headings: ["handling *", "handle *", "processing *", "process *", "resolution time*", "resolution hours", "resolution minutes", "resolve *",
          "duration*", "* to resolve", "* to close", "time spent", "time taken", "hours spent", hours, minutes, "处理时长*", 处理时间, "*耗时*", 解决时长, 用时, 时长]

steps:
  - name: week
    template: tickets.sql
  - name: all
    tool: query_sqlite
    with:
      path: "{{ tickets.path }}"
      sql: >-
        {{ week }} SELECT count(*) AS tickets, total(is_finished) AS finished, count(time) AS timed, round(avg(time), 2) AS mean,
        (SELECT group_concat(status, ', ') FROM (SELECT DISTINCT status COLLATE NOCASE AS status FROM week WHERE is_finished ORDER BY 1)) AS statuses,
        (SELECT count(*) FROM every WHERE opened IS NULL) AS undated FROM week
  - name: by_status
    when: all.value
    tool: query_sqlite
    with:
      path: "{{ tickets.path }}"
      sql: >-
        {{ week }} SELECT coalesce(min(status), {{ say('(blank)', '（未填写）') }}) AS {{ say('Status', '状态') }}, count(*) AS {{ say('Tickets', '工单数') }}
        FROM week GROUP BY status COLLATE NOCASE ORDER BY 2 DESC, 1
  - name: by_owner
    when: all.value
    tool: query_sqlite
    with:
      path: "{{ tickets.path }}"
      sql: >-
        {{ week }} SELECT coalesce(min(owner), {{ say('(unassigned)', '（未分配）') }}) AS {{ say('Owner', '负责人') }}, count(*) AS {{ say('Tickets', '工单数') }},
        total(is_finished) AS {{ say('Finished', '已完成') }} FROM week GROUP BY owner COLLATE NOCASE ORDER BY 2 DESC, 1
  - name: report
    template: report.md
  - name: saved
    tool: write_file
    with:
      path: "{{ save_as or 'reports/' ~ say('Ticket report', '工单报告') ~ ' ' ~ period.first ~ say(' to ', '至') ~ period.last ~ '.docx' }}"
      content: "{{ report }}"

answer: |
  {{ report }}

  {{ say('Saved ' ~ saved.file ~ '.', '已保存 ' ~ saved.file ~ '。') }}
