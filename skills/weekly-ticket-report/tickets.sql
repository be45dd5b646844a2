{# A status in neither list counts as finished if the ticket has a closing time. #}
{% set finished = ['closed', 'resolved', 'done', 'completed', 'complete', 'finished', 'fixed', 'solved',
  '已完成', '已关闭', '已解决', '已处理', '已办结', '已结单', '已修复', '处理完成', '处理完毕', '完成', '关闭', '解决', '办结'] %}
{% set unfinished = ['open', 'new', 'reopened', 're-opened', 'pending', 'in progress', 'processing', 'assigned', 'waiting', 'on hold',
  'cancelled', 'canceled', 'rejected', 'duplicate', 'withdrawn', '新建', '待处理', '处理中', '进行中', '待分配', '待确认', '未完成', '未处理', '未解决',
  '挂起', '已挂起', '重新打开', '已重开', '已取消', '取消', '已撤销', '已驳回', '已拒绝', '已作废', '作废', '重复'] %}
WITH every AS (
  SELECT local_time({{ tickets.opened }}) AS opened, local_time({{ tickets.closed }}) AS closed, nullif({{ tickets.time }}, '') AS given,
    nullif(trim({{ tickets.status }}), '') AS status, nullif(trim({{ tickets.owner }}), '') AS owner
  FROM {{ tickets.table }}),
judged AS (
  SELECT *, CASE
    WHEN lower(status) IN {{ finished }} THEN 1
    WHEN replace(lower(status), '_', ' ') IN {{ unfinished }} THEN 0
    ELSE closed IS NOT NULL END AS is_finished
  FROM every WHERE opened >= {{ period.first }} AND opened < {{ period.after }}),
week AS (
{% if tickets.headings.time %}
  SELECT *, iif(is_finished, given, NULL) AS time
{% else %}
  SELECT *, iif(is_finished AND closed >= opened, (unixepoch(closed, 'utc') - unixepoch(opened, 'utc')) / 3600.0, NULL) AS time
{% endif %}
  FROM judged)
