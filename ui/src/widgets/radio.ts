import 'element-plus/es/components/radio-button/style/css'
import 'element-plus/es/components/radio-group/style/css'

export { ElRadioButton, ElRadioGroup } from 'element-plus/es/components/radio/index'
