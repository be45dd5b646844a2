import 'element-plus/es/components/radio/style/css'
import 'element-plus/es/components/radio-button/style/css'
import 'element-plus/es/components/radio-group/style/css'

export { ElRadio, ElRadioButton, ElRadioGroup } from 'element-plus/es/components/radio/index'
