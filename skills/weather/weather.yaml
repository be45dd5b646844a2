name: get_weather
description: The weather now in a city.
timeout: 15
input_schema:
  city: { type: string }
output_schema:
  city: { type: string }
  celsius: { type: number }
  sky: { type: string }
  humidity_percent: { type: number, optional: true }
settings:
  address:
    type: string
    title: Service address · 服务地址
    description: A service that answers as wttr.in does, such as http://weather.intranet · 与 wttr.in 兼容的服务
    pattern: ^https?://
read_only: true
fallback:
  - retry: 2
  - last_good: 12
  - message:
      en: The weather is not available just now. Check the city's name, or try again later.
      zh: 暂时无法获取天气。请检查城市名称，或稍后再试。
